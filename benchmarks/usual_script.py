"""How people annotate a video today: MediaPipe Face Mesh, its contour drawing, and OpenCV's writer.

    python -m benchmarks.usual_script IN OUT.mp4

Prints the seconds and CPU seconds from opening the video to closing the output, and the number of frames.
"""

import sys
import time

import cv2
import mediapipe as mp

with mp.solutions.face_mesh.FaceMesh() as mesh:
    style = mp.solutions.drawing_styles.get_default_face_mesh_contours_style()
    started, cpu_started, frames = time.perf_counter(), time.process_time(), 0
    video = cv2.VideoCapture(sys.argv[1])
    size = int(video.get(cv2.CAP_PROP_FRAME_WIDTH)), int(video.get(cv2.CAP_PROP_FRAME_HEIGHT))
    writer = cv2.VideoWriter(sys.argv[2], cv2.VideoWriter_fourcc(*"mp4v"), video.get(cv2.CAP_PROP_FPS), size)
    while (image := video.read()[1]) is not None:
        for face in mesh.process(cv2.cvtColor(image, cv2.COLOR_BGR2RGB)).multi_face_landmarks or ():
            mp.solutions.drawing_utils.draw_landmarks(
                image, face, mp.solutions.face_mesh.FACEMESH_CONTOURS, None, style
            )
        writer.write(image)
        frames += 1
    writer.release()
    print(time.perf_counter() - started, time.process_time() - cpu_started, frames)
