"""Does the job that its argument holds as a user of the Python package would, and prints its times."""

import json
import sys
import time

import etendue
from waits.job import Job


def work(job: Job) -> None:
    if job.verb == "merge":
        etendue.merge(job.inputs).save(job.output)
    elif job.verb == "convert":
        etendue.load(job.inputs[0]).save(job.output)
    else:
        etendue.render(job.inputs[0], set=job.keys, device="cpu", progress=False).save(job.output)


def move_camera(scene: etendue.Scene, moves: int) -> None:
    for _ in range(moves):
        x, y, z = scene.camera.position
        scene.camera.position = (x + 1e-3, y, z)
        etendue.render(scene, device="cpu", progress=False)


def main() -> None:
    job = Job(**json.loads(sys.argv[1]))
    # The package imports its modules when it is first used.
    scene = etendue.load(job.inputs[0], set=job.keys) if job.verb == "move" else etendue.Scene()
    move_camera(scene, min(job.moves, 1))
    start, cpu_start = time.perf_counter(), time.process_time()
    if job.verb == "move":
        move_camera(scene, job.moves)
    else:
        work(job)
    seconds, cpu_seconds = time.perf_counter() - start, time.process_time() - cpu_start
    print(json.dumps({"seconds": seconds, "cores": cpu_seconds / seconds}))


if __name__ == "__main__":
    main()
