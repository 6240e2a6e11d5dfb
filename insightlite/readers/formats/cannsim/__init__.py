"""cannsim, later npusim: the Ascend 950 simulator."""
