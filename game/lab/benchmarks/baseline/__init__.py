"""Loads Debian's Teeworlds and DDNet servers with scripted players."""
