"""What is in the six frames of `aerial/drone`. Model-labelled, by looking. For tests only."""

# One string for each row of tiles. X: the tile holds a person, a car or paving.
TAKEN_TILES = [
    ".......XXXX ........XXX ....X...XXX ........XXX ........XXX ......X.XXX",
    ".......XXXX X.........X X.......XXX XX.....XX.. XX...XXX... XXX.XX.....",
    ".....XXX... .....XXX... ......XXX.. XX.....XXX. XXXXXXXXXXX .......XXXX",
    "XXXX.X.XXXX XXX....XXXX XX......XXX X.......... X.......... ...........",
    "XXXXXXXXXXX XXXX.XXXXXX X.......XXX ...XX...XXX .......XXXX ......XXXXX",
    "XX..XXXXXX. XXXXXX.X... XX.....XX.. .X......X.. XXXXXXXXXXX XXXXXXXXXXX",
]
# Seven people and a car: the frame, then x and y of each corner of the outline.
OUTLINES = {
    "sitting": (0, "1122 963 1128 962 1133 968 1143 965 1153 969 1155 982 1133 997 1122 990"),
    "crouching": (0, "840 405 847 410 847 425 838 442 832 438 832 418"),
    "in red": (1, "317 847 324 847 327 857 323 864 316 863"),
    "lying": (1, "306 914 320 911 325 916 340 921 335 927 323 923 307 923"),
    "standing": (3, "948 86 951 90 946 95 944 125 940 125 940 110 937 105 939 93"),
    "walking": (
        4,
        "1170 1 1183 4 1182 36 1189 49 1184 51 1175 38 1168 33 1160 46 1157 43 1164 25 1170 17",
    ),
    "in dark clothes": (
        4,
        "697 594 718 593 720 604 736 610 735 616 720 612 724 624 715 624 703 612 703 603",
    ),
    "car": (
        0,
        "1688 663 1735 661 1753 687 1765 800 1760 863 1735 881 1695 879 1676 857 1668 740 1673 680",
    ),
}
