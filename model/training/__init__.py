"""Learning weights from labelled pictures."""
