"""What both jobs stand on: parameters, lazy stages, the cache, workers, files and the plot style."""
