import math

import cv2
import numpy as np


def opencv_projection(corridor, x_m, y_m, size_wh=(1600, 900)):
    """The same camera, built from OpenCV's model: intrinsics, a pitch and a roll."""
    width, height = size_wh
    focal = width / 2 / math.tan(math.radians(corridor.fov_deg) / 2)
    roll = math.radians(corridor.roll_deg)
    pitch = math.atan2((0.5 - corridor.horizon) * height * math.cos(roll), focal)
    rotation = cv2.Rodrigues(np.array([0, 0, roll]))[0] @ cv2.Rodrigues(np.array([pitch, 0, 0]))[0]
    intrinsics = np.array([[focal, 0, width / 2], [0, focal, height / 2], [0, 0, 1]])
    point = np.array([[x_m, corridor.camera_height_m, y_m]], float)
    return (
        cv2.projectPoints(point, cv2.Rodrigues(rotation)[0], np.zeros(3), intrinsics, None)[
            0
        ].ravel()
        / size_wh
    )
