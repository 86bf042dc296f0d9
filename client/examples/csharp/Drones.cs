// Bakes a yard with a wall, finds a path round the wall, and flies 20 drones to its far side. Give it a server's
// HOST:PORT to run the world there.
using System;
using Airlane;

Shape[] yard =
{
    Shape.Box(new Vec3(60, 1, 60)).At(new Vec3(0, -0.5, 0)),
    Shape.Box(new Vec3(1, 20, 20)).At(new Vec3(0, 10, 0)),
};
using Map map = Map.Bake(yard, new BakeOptions { Radii = new[] { 0.5 } });
using var world = new World(map, new WorldOptions { Server = args.Length > 0 ? args[0] : null });

var goal = new Vec3(10, 2, 0);
Console.WriteLine($"the way round the wall is {world.FindPath(new Vec3(-10, 2, 0), goal).Length:F0} m long");

for (ulong drone = 0; drone < 20; ++drone)
{
    world.AddAgent(drone, new Vec3(-10, 2, 2.0 * drone - 20));
    world.MoveTo(drone, goal);
}
for (int frame = 0; frame < 900; ++frame)
{
    world.BeginTick(1.0 / 30);
    int arrived = 0;
    foreach (Pose pose in world.EndTick(wait: 10).Poses)
    {
        if (pose.State == AgentState.Arrived) ++arrived;
    }
    if (arrived < 20) continue;
    Console.WriteLine($"all {arrived} drones have arrived after {frame / 30.0:F1} s");
    break;
}
