import cv2

# The nets are too small to gain from threads, and the tests run beside servers and browsers.
cv2.setNumThreads(1)
