"""Layouts: trees and networks as lines and labels, ready for any painter."""
