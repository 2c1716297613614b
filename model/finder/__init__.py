"""Finds the digits in a picture, with two small networks that learned from scripted scenes."""
