"""The picture that the reference's examples send: a 1, which is short to write down."""

ONE = [255 * (4 <= row < 24 and 13 <= column < 16) for row in range(28) for column in range(28)]
