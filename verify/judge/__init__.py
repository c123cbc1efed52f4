"""Test other people's programs against the models.

`judging` judges one program, and `grading` a class. A puzzle supplies a `suite.Suite`. `languages`
builds the source, `trials` finds, shrinks and explains a failure, and `report` holds the result.
Every run goes through `process`, which keeps the limits with the help of `warden` and `monitor`.
`submissions` finds a class's files, with `naming` and `archives`.
"""
