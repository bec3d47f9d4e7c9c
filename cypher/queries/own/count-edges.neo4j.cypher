MATCH ()-[r]->() RETURN count(r) AS edges
