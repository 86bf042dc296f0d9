// The C# binding's tests, for .NET and for Mono. Each public method is one. AIRLANE_SERVER names a server.
using System;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;
using System.Threading;
using Airlane;

internal static class Tests
{
    private static readonly Vec3 Start = new Vec3(-8, 2, 0);
    private static readonly Vec3 Goal = new Vec3(8, 2, 0);
    private static readonly Shape Gate = Shape.Box(new Vec3(1, 20, 60)).At(new Vec3(0, 6, 0));
    private static readonly BakeOptions Small = new BakeOptions
    {
        Radii = new[] { 0.5 },
        VoxelSize = 0.5,
        Bounds = new Box(new Vec3(-20, 0, -20), new Vec3(20, 12, 20)),
    };

    public static void PathsSeeObstaclesAndZones(World world)
    {
        Route route = world.FindPath(Start, Goal);
        Expect(route.Status == PathStatus.Complete && Math.Abs(route.Length - 20) < 1, "the plain route");
        Expect(route.Points.Last().X == 8 && route.Times == null, "its points");
        Expect(world.FindPath(Start, Goal, new PathOptions { MaxSpeed = 2 }).Times.Last() > 10, "a curve's times");

        string[] tags = { "door" };
        world.Set(Role.Obstacle, "gate", Gate, new ThingOptions { Tags = tags });
        Route[] routes = world.FindPaths(new[] { new Segment(Start, Goal), new Segment(Goal, new Vec3(8, 5, 0)) });
        Expect(routes[0].Message.Contains("gate") && routes[1].Length == 3, "a batch");
        Expect(world.CanReach(new[] { new Segment(Start, Goal) })[0] == PathStatus.Unreachable, "reach");
        CastHit hit = world.Cast(new[] { new Segment(new Vec3(-8, 2, 9), new Vec3(8, 2, 9)) })[0];
        Expect(hit.Name == "gate" && hit.Distance == 7.5 && hit.Normal.X == -1, "a cast");

        world.Set(Role.Zone, "fog", Gate, new ThingOptions { Tags = tags });
        TagCost[] costs = { new TagCost("door", 11) };
        route = world.FindPath(Start, Goal, new PathOptions { IgnoredTags = tags, ZoneCosts = costs });
        Expect(Math.Abs(route.Cost - route.Length - 10) < 1, "a zone's cost");
    }

    public static void FlyersThinkAhead(World world)
    {
        var jet = new Aircraft { MinSpeed = 4, ClimbAngle = 0 };
        var options = new PathOptions { Aircraft = jet, TurnRadius = 3, ArriveHeading = new Vec3(0, 0, 1) };
        Route route = world.FindPath(Start, Goal, options);
        Expect(route.Headings.Last().Z == 1 && route.Banks.Max(bank => Math.Abs(bank)) > 25, "an aircraft's curve");

        Vec3[] threats = { new Vec3(-15, 2, 0) };
        Expect(world.FindCover(Start, threats, 20, 2)[1].X > 0, "cover");
        Expect(world.FindVantage(Goal, threats[0], new SightRange(3, 6, 2))[0].Y >= 4, "vantage");

        world.AddAgent(1, new Vec3(-12, 6, 12), new AgentOptions { Aircraft = jet, TurnRadius = 3 });
        world.AddAgent(2, Start);
        world.AddAgent(3, Goal);
        world.Hide(2, 30, points: threats);
        world.KeepInSight(3, 2, new SightRange(3, 6));
        Tick tick = null;
        for (int i = 0; i < 100; ++i)
        {
            world.BeginTick(0.1);
            tick = world.EndTick(30);
        }
        Expect(Math.Abs(tick.Poses[0].Bank) > 15 && tick.Poses[1].Position.X > 0, "circling and hiding");
        Expect(tick.Poses[2].State == AgentState.Arrived, "keeping in sight");

        Key[] keys = { new Key(10, new Vec3(4, 6, 0)), new Key(11, new Vec3(4, 40, 0)) };
        world.Set(Role.Body, "gate", Gate, new ThingOptions { Keys = keys });
        Expect(world.FindPath(Start, Goal, new PathOptions { Depart = 0, Speed = 5 }).Times.Last() > 10, "a wait");
        world.SetClock(11);
        Expect(world.Cast(new[] { new Segment(new Vec3(2, 2, 0), Goal) })[0].Kind == HitKind.Nothing, "the clock");
    }

    public static void HolesPartsAndLinksChangeTheLevel(World world)
    {
        world.Set(Role.Hole, "breach", Shape.Sphere(2).At(new Vec3(0, 2, 0)));
        Expect(world.FindPath(Start, Goal).Length == 16, "a hole");
        world.Remove(Role.Hole, "breach");
        using (Map plug = Map.Bake(new[] { Gate.Named("gate") }, new BakeOptions { VoxelSize = 1 }))
        {
            world.SetPart("plug", plug, new Vec3(0, 0, 0));
        }
        Expect(world.FindPath(Start, Goal).Status == PathStatus.Unreachable, "a part");

        world.SetLink("portal", new Vec3(-6, 2, 0), new Vec3(6, 2, 0), new LinkOptions { Cost = 0 });
        Route route = world.FindPath(Start, Goal, new PathOptions { Links = true });
        Expect(route.Cost == 4 && route.Links[0].Name == "portal" && route.Links[0].Index == 1, "a link");
        world.AddAgent(1, new Vec3(-6, 2, 0), new AgentOptions { Links = LinkUse.Stop });
        world.MoveTo(1, Goal, new PathOptions { Part = "plug" });
        world.BeginTick(0.1);
        bool isAtLink = false;
        foreach (WorldEvent each in world.EndTick(30).Events)
        {
            isAtLink |= each.Kind == EventKind.AtLink && each.Point.X == 6;
        }
        Expect(isAtLink, "an agent at the link");

        world.HideObject("gone", "gate");
        Expect(world.FindPath(Start, Goal).Status == PathStatus.Complete, "a hidden object");
    }

    public static void PointsAndNodesComeAsArrays(World world)
    {
        Expect(world.NearestFree(new[] { Goal })[0].X == 8, "a free point");
        Expect(world.RandomPoints(9, options: new PathOptions { Lowest = 10 }).Count(p => p.Y >= 10) == 9, "a band");
        Node[] nodes = world.ListNodes(new NodeOptions { FreeSpace = true, FinestLevel = 2 }, 50);
        Expect(nodes.Length == 50 && nodes.All(n => n.Box.High.X - n.Box.Low.X <= 0.5 * (1 << n.Level)), "nodes");
    }

    public static void ATickMakesNoGarbage(World world)
    {
        var options = new PathOptions { IgnoredTags = new[] { "smoke" } };
        world.Set(Role.Obstacle, "ball", Shape.Sphere(1).At(new Vec3(15, 9, 15)));
        for (ulong agent = 0; agent < 50; ++agent) world.AddAgent(agent, new Vec3(-8, 2 + agent % 5, agent / 5));
        long before = 0;
        int arrivals = 0;
        for (int frame = 0; frame < 400; ++frame)
        {
            if (frame == 20) before = GC.GetAllocatedBytesForCurrentThread();
            world.Move(Role.Obstacle, "ball", new Vec3(15, 9, 15 - frame * 0.01));
            world.Set(Role.Body, "player", Shape.Capsule(0.3, 1).At(Goal));
            if (frame < 50) world.Follow((ulong)frame, "player", 3, options);
            world.BeginTick(1.0 / 30);
            Tick tick = world.EndTick(30);
            foreach (Pose pose in tick.Poses) Expect(pose.Position.Y >= 0.5, "a pose");
            foreach (WorldEvent each in tick.Events) arrivals += each.Kind == EventKind.Arrived ? 1 : 0;
        }
        long garbage = GC.GetAllocatedBytesForCurrentThread() - before;
        Expect(garbage == 0, garbage + " bytes of garbage");
        Expect(arrivals >= 50, "the arrivals");
    }

    public static void FailuresAreExceptionsThatNameTheCause(World world)
    {
        Throws<AirlaneException>("radius", () => world.FindPath(Start, Goal, new PathOptions { Radius = 9 }));
        Throws<AirlaneException>("name must not be null", () => world.Remove(Role.Body, null));
        Throws<AirlaneException>("n\u00f6where", () => Map.Load("n\u00f6where"));
        Throws<OperationCanceledException>("", () => Map.Bake(new[] { Gate }, Small, null, new CancellationToken(true)));
        Throws<FormatException>("mine", () => Map.Bake(new[] { Gate }, Small, _ => throw new FormatException("mine")));
        world.Dispose();
        Throws<AirlaneException>("destroyed", world.Commit);
    }

    private static void Main(string[] args)
    {
        if (args.Length > 0)
        {
            PrintLayout();
            return;
        }
        Shape[] yard = { Shape.Heightmap(new float[41, 41]), Shape.Box(new Vec3(1, 20, 10)).At(new Vec3(0, 10, 0)) };
        MethodInfo[] tests = typeof(Tests).GetMethods(BindingFlags.Public | BindingFlags.Static);
        using (Map baked = Map.Bake(yard, Small))
        using (Map map = Map.Decode(baked.Encode()))
        {
            foreach (string server in new[] { null, Environment.GetEnvironmentVariable("AIRLANE_SERVER") })
            {
                foreach (MethodInfo test in tests)
                {
                    using (var world = new World(map, new WorldOptions { Server = server }))
                    {
                        test.Invoke(null, new object[] { world });
                    }
                }
            }
        }
        Console.WriteLine($"all {2 * tests.Length} tests passed");
    }

    // Prints C that compiles only if the binding's structs are laid out as those of airlane.h.
    private static void PrintLayout()
    {
        Func<string, string> snake = name => Regex.Replace(name, "(?<=.)([A-Z])", "_$1").ToLowerInvariant();
        Console.WriteLine("#include <airlane.h>");
        Type[] shared = { typeof(Vec3), typeof(Quat), typeof(Box), typeof(Segment), typeof(Walker), typeof(Pose), typeof(Node) };
        Type[] native = typeof(World).Assembly.GetTypes()
            .Where(type => type.Namespace == "Airlane.Native" && type.IsValueType && !type.IsNested && type.Name != "Arena")
            .ToArray();
        Expect(native.Length > 10, "the structs");
        foreach (Type type in shared.Concat(native))
        {
            string twin = "airlane_" + snake(type.Name);
            Console.WriteLine($"_Static_assert(sizeof({twin}) == {Marshal.SizeOf(type)}, \"{twin}\");");
            foreach (FieldInfo field in type.GetFields(BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic))
            {
                string name = snake(Regex.Match(field.Name, "[A-Za-z]+").Value);
                long offset = (long)Marshal.OffsetOf(type, field.Name);
                Console.WriteLine($"_Static_assert(offsetof({twin}, {name}) == {offset}, \"{twin}\");");
            }
        }
    }

    private static void Expect(bool holds, string what)
    {
        if (!holds) throw new InvalidOperationException("wrong: " + what);
    }

    private static void Throws<T>(string words, Action action) where T : Exception
    {
        try
        {
            action();
        }
        catch (T error) when (error.Message.Contains(words))
        {
            return;
        }
        Expect(false, "nothing threw " + words);
    }
}
