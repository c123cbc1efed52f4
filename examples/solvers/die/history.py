"""Right, but only checked to a bound: it keeps a list of all the dice, and no running total."""

TURNS = {
    "North": [1, 5, 2, 3, 0, 4],
    "South": [4, 0, 2, 3, 5, 1],
    "East": [3, 1, 0, 5, 4, 2],
    "West": [2, 1, 5, 0, 4, 3],
    "Right": [0, 2, 4, 1, 3, 5],
    "Left": [0, 3, 1, 4, 2, 5],
}


def total(operations):
    faces = [1, 2, 3, 4, 5, 6]
    history = [faces]
    for operation in operations:
        faces = [faces[side] for side in TURNS[operation]]
        history.append(faces)
    return sum(die[0] for die in history)
