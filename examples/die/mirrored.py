"""A die program with a common mistake, for `puzzleproof judge` to find."""

top, south, east = 1, 2, 3
total = 1
for _ in range(int(input())):
    top, south, east = {
        "North": (south, 7 - top, east),
        "South": (7 - south, top, east),
        "East": (7 - east, south, top),
        "West": (east, south, 7 - top),
        "Right": (top, 7 - east, south),
        "Left": (top, east, 7 - south),
    }[input()]
    total += top
print(total)
