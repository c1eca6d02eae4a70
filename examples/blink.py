import sys

import mukam_live

tracker = mukam_live.Tracker()
with mukam_live.open_source(*sys.argv[1:]) as source:  # The first camera, or the video that you name.
    for frame in source:
        for face in tracker.update(frame.image, frame.seconds):
            if any(event.kind == "blink" for event in face.events):
                print(f"blink at {frame.seconds:.2f} s, with the head turned {face.pose.yaw:.0f} degrees")
