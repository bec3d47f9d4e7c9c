// The steps of a process as a graph: each with its paper, its sentence and the phrases that its event governs.
// No rows: the events of these steps govern no phrase.
// $process = "annealing"
// $top = 25
MATCH (paper:Document)-[a:HAS_SENTENCE]->(sentence:Sentence)-[b:HAS_STEP]->(step:Step)-[c:STATED_BY]->(event:Phrase)
      -[d:GOVERNS]->(phrase:Phrase)
WHERE step.process = $process AND step.kind = 'process'
RETURN paper, a, sentence, b, step, c, event, d, phrase LIMIT $top
