from kanrengo.engine.topics.nodes import HIGHEST_MARK, clear, find, node_of, nodes_for


def test_nodes_are_forgotten_also_when_the_marks_run_out():
    nodes = nodes_for(4)
    nodes.floor[0] = HIGHEST_MARK - 12
    for turn in range(10):
        clear(nodes)
        assert [find(nodes, term) for term in range(4)] == [-1] * 4
        assert [node_of(nodes, term % 4) for term in (turn, turn + 1, turn, turn + 2)] == [0, 1, 0, 2]
        assert not nodes.values[:4].any()
        nodes.values[:3] = 1
    assert nodes.floor[0] < 100
