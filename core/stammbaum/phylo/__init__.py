"""Character coding, distances, trees and networks."""
