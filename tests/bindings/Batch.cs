// Times bench.sh's batch through the C# binding.
using System;
using System.Diagnostics;
using System.IO;
using System.Runtime.InteropServices;
using Airlane;

using Map map = Map.Load("town.airmap");
using var world = new World(map);
Segment[] trips = MemoryMarshal.Cast<byte, Segment>(File.ReadAllBytes("trips.bin")).ToArray();
double least = double.PositiveInfinity;
for (int i = 0; i < 15; ++i)
{
    var watch = Stopwatch.StartNew();
    world.FindPaths(trips);
    least = Math.Min(least, watch.Elapsed.TotalMilliseconds);
}
Console.WriteLine($"C# {least} ms");
