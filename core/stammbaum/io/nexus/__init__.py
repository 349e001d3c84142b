"""NEXUS: characters, distances, trees and splits."""
