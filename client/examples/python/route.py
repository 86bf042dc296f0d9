"""route.py HOST:PORT MAP: flies round a balloon, in a new world of that map.

The map needs open air from 5 to 95 on each axis. docs/adopting.md says how to
generate the modules of `airlane.v1`.
"""

import sys

import grpc
from airlane.v1.geometry_pb2 import Pose, Shape, Sphere, Vec3
from airlane.v1.obstacles_pb2 import AddObstacleRequest, Obstacle
from airlane.v1.obstacles_pb2_grpc import ObstacleServiceStub
from airlane.v1.paths_pb2 import FindPathsRequest, PathQuery, PathStatus
from airlane.v1.paths_pb2_grpc import PathServiceStub
from airlane.v1.worlds_pb2 import CreateWorldRequest, DeleteWorldRequest
from airlane.v1.worlds_pb2_grpc import WorldServiceStub

WORLD = "python-example"


def fly(channel: grpc.Channel) -> None:
    balloon = Obstacle(
        name="balloon",
        shape=Shape(sphere=Sphere(radius=10)),
        pose=Pose(position=Vec3(x=50, y=50, z=50)),
    )
    added = ObstacleServiceStub(channel).AddObstacle(
        AddObstacleRequest(world=WORLD, obstacle=balloon)
    )
    # A call costs more than a search, so queries go together.
    queries = [
        PathQuery(start=Vec3(x=10, y=y, z=50), goal=Vec3(x=90, y=y, z=50))
        for y in (50, 80)
    ]
    reply = PathServiceStub(channel).FindPaths(
        FindPathsRequest(
            world=WORLD, queries=queries, min_revision=added.revision
        )
    )
    for path in reply.paths:
        print(f"{PathStatus.Name(path.status)}: {path.length:.0f} m")


def main(server: str, map_name: str) -> None:
    with grpc.insecure_channel(server) as channel:
        worlds = WorldServiceStub(channel)
        worlds.CreateWorld(
            CreateWorldRequest(id=WORLD, map=map_name, ephemeral=True)
        )
        try:
            fly(channel)
        finally:
            worlds.DeleteWorld(DeleteWorldRequest(id=WORLD))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit("usage: route.py HOST:PORT MAP")
    try:
        main(sys.argv[1], sys.argv[2])
    except grpc.RpcError as error:
        sys.exit(f"route.py: {error.details()}")
