"""Routes with which an app's tests set the dice and the time, and read mail. `serve --sandbox` alone loads it."""
