using Airlane.Native;

// In all of these, the default of each member is a good one. airlane.h says what each means.
namespace Airlane
{
    /// <summary>An NPC that walks: an upright cylinder.</summary>
    public readonly struct Walker
    {
        public Walker(double radius, double height, double step, double maxSlope = 45)
        {
            Radius = radius;
            Height = height;
            Step = step;
            MaxSlope = maxSlope;
        }

        public double Radius { get; }
        public double Height { get; }
        public double Step { get; }
        public double MaxSlope { get; }
    }

    /// <summary>Flying through a zone with the tag costs this many times the distance.</summary>
    public readonly struct TagCost
    {
        public TagCost(string tag, double multiplier)
        {
            Tag = tag;
            Multiplier = multiplier;
        }

        public string Tag { get; }
        public double Multiplier { get; }
    }

    /// <summary>The sizes of the agents, and where they may go.</summary>
    public struct BakeOptions
    {
        public double[]? Radii { get; set; }
        public Walker[]? Walkers { get; set; }
        public double VoxelSize { get; set; }
        public Box Bounds { get; set; }
        public double Padding { get; set; }
        public Vec3[]? Seeds { get; set; }
        public bool ZUp { get; set; }
        public int Threads { get; set; }

        internal readonly unsafe Native.BakeOptions* Pack(Arena arena)
        {
            var packed = new Native.BakeOptions
            {
                StructSize = (uint)sizeof(Native.BakeOptions),
                VoxelSize = VoxelSize,
                Bounds = Bounds,
                Padding = Padding,
                ZUp = ZUp ? 1 : 0,
                Threads = Threads,
            };
            packed.Radii = arena.Copy(Radii, out packed.RadiusCount);
            packed.Walkers = arena.Copy(Walkers, out packed.WalkerCount);
            packed.Seeds = arena.Copy(Seeds, out packed.SeedCount);
            return arena.Copy(packed);
        }
    }

    /// <summary>Where a world runs. With no server, that is in this process.</summary>
    public struct WorldOptions
    {
        public string? Server { get; set; }
        public string? Name { get; set; }
        public string? Token { get; set; }
        public bool Tls { get; set; }
        public string? TlsAuthority { get; set; }
        public string? TlsCertificate { get; set; }
        public string? TlsKey { get; set; }
        public int Workers { get; set; }
        public double Timeout { get; set; }
        public uint AgentDelay { get; set; }

        internal readonly unsafe Native.WorldOptions* Pack(Arena arena)
        {
            var packed = new Native.WorldOptions
            {
                StructSize = (uint)sizeof(Native.WorldOptions),
                Server = arena.Text(Server),
                Name = arena.Text(Name),
                Token = arena.Text(Token),
                Tls = Tls ? 1 : 0,
                TlsAuthority = arena.Text(TlsAuthority),
                TlsCertificate = arena.Text(TlsCertificate),
                TlsKey = arena.Text(TlsKey),
                Workers = Workers,
                Timeout = Timeout,
                AgentDelay = AgentDelay,
            };
            return arena.Copy(packed);
        }
    }

    /// <summary>Any thing may have tags. The next two are for obstacles, and the last two for bodies.</summary>
    public struct ThingOptions
    {
        public string[]? Tags { get; set; }
        public double MovementThreshold { get; set; }
        public double TimeToLive { get; set; }
        public Key[]? Keys { get; set; }
        public bool Loop { get; set; }

        internal readonly unsafe Native.ThingOptions* Pack(Arena arena)
        {
            var packed = new Native.ThingOptions
            {
                StructSize = (uint)sizeof(Native.ThingOptions),
                Tags = arena.Names(Tags),
                MovementThreshold = MovementThreshold,
                TimeToLive = TimeToLive,
                Loop = Loop ? 1 : 0,
            };
            packed.Keys = arena.Copy(Keys, out packed.KeyCount);
            return arena.Copy(packed);
        }
    }

    /// <summary>For a teleporter, a vent or a ladder.</summary>
    public struct LinkOptions
    {
        /// <summary>As a length. Null means the distance between the ends.</summary>
        public double? Cost { get; set; }
        public bool TwoWay { get; set; }
        public string[]? Tags { get; set; }
        public bool Disabled { get; set; }

        internal readonly unsafe Native.LinkOptions* Pack(Arena arena)
        {
            if (Cost < 0) throw new AirlaneException(ErrorCode.InvalidArgument, "cost must not be negative");
            var packed = new Native.LinkOptions
            {
                StructSize = (uint)sizeof(Native.LinkOptions),
                Cost = Cost == 0 ? -1 : Cost ?? 0,
                TwoWay = TwoWay ? 1 : 0,
                Tags = arena.Names(Tags),
                Disabled = Disabled ? 1 : 0,
            };
            return arena.Copy(packed);
        }
    }

    /// <summary>What an agent does at a link, besides giving an AtLink event.</summary>
    public enum LinkUse
    {
        GoThrough,
        Stop,
        None,
    }

    /// <summary>An agent's size and limits.</summary>
    public struct AgentOptions
    {
        public double Radius { get; set; }
        public bool Walk { get; set; }
        public double MaxSpeed { get; set; }
        public double MaxAcceleration { get; set; }
        public int Priority { get; set; }
        public uint Groups { get; set; }
        public uint IgnoredGroups { get; set; }
        public Vec3 Velocity { get; set; }
        public LinkUse Links { get; set; }
        public Aircraft Aircraft { get; set; }
        public double TurnRadius { get; set; }

        internal readonly unsafe Native.AgentOptions* Pack(Arena arena)
        {
            var packed = new Native.AgentOptions
            {
                StructSize = (uint)sizeof(Native.AgentOptions),
                Radius = Radius,
                Walk = Walk ? 1 : 0,
                MaxSpeed = MaxSpeed,
                MaxAcceleration = MaxAcceleration,
                Priority = Priority,
                Groups = Groups,
                IgnoredGroups = IgnoredGroups,
                Velocity = Velocity,
                Links = Links,
                Aircraft = Aircraft.Pack(),
                TurnRadius = TurnRadius,
            };
            return arena.Copy(packed);
        }
    }

    /// <summary>Which of the octree's nodes to list.</summary>
    public struct NodeOptions
    {
        public bool FreeSpace { get; set; }
        public uint Layer { get; set; }
        public int FinestLevel { get; set; }
        public Box Within { get; set; }

        internal readonly unsafe Native.NodeOptions* Pack(Arena arena)
        {
            var packed = new Native.NodeOptions
            {
                StructSize = (uint)sizeof(Native.NodeOptions),
                FreeSpace = FreeSpace ? 1 : 0,
                Layer = Layer,
                FinestLevel = FinestLevel,
                Within = Within,
            };
            return arena.Copy(packed);
        }
    }

    /// <summary>For paths, spatial queries and orders.</summary>
    public struct PathOptions
    {
        public double Radius { get; set; }
        public bool Walk { get; set; }
        public double GoalTolerance { get; set; }
        public double Margin { get; set; }
        public bool AllowPartial { get; set; }
        public uint MaxExpansions { get; set; }
        public string[]? IgnoredNames { get; set; }
        public string[]? IgnoredTags { get; set; }
        public string[]? ForbiddenZones { get; set; }
        public TagCost[]? ZoneCosts { get; set; }
        public Vec3[]? Via { get; set; }
        public double? Lowest { get; set; }
        public double? Highest { get; set; }
        public bool Links { get; set; }
        public string[]? ForbiddenLinks { get; set; }

        /// <summary>For an order: its points are in this part's own frame, and move with it.</summary>
        public string? Part { get; set; }

        /// <summary>0 turns snapping off.</summary>
        public double? SnapDistance { get; set; }

        /// <summary>This, or any of the next three, asks for a curve with times.</summary>
        public double MaxSpeed { get; set; }
        public double MaxAcceleration { get; set; }
        public double TurnRadius { get; set; }
        public Aircraft Aircraft { get; set; }
        public Vec3 Velocity { get; set; }
        public Vec3 ArriveHeading { get; set; }
        public double Gravity { get; set; }

        /// <summary>A time on the world's clock. It asks for a path that misses the bodies with keys.</summary>
        public double? Depart { get; set; }
        public double Speed { get; set; }
        public double BodyMargin { get; set; }
        public double TimeMargin { get; set; }

        internal readonly unsafe Native.PathOptions* Pack(Arena arena)
        {
            var packed = new Native.PathOptions
            {
                StructSize = (uint)sizeof(Native.PathOptions),
                Radius = Radius,
                Walk = Walk ? 1 : 0,
                GoalTolerance = GoalTolerance,
                Margin = Margin,
                AllowPartial = AllowPartial ? 1 : 0,
                MaxExpansions = MaxExpansions,
                IgnoredNames = arena.Names(IgnoredNames),
                IgnoredTags = arena.Names(IgnoredTags),
                ForbiddenZones = arena.Names(ForbiddenZones),
                Lowest = Lowest ?? double.NegativeInfinity,
                Highest = Highest ?? double.PositiveInfinity,
                SnapDistance = SnapDistance == 0 ? -1 : SnapDistance ?? 0,
                MaxSpeed = MaxSpeed,
                MaxAcceleration = MaxAcceleration,
                TurnRadius = TurnRadius,
                Links = Links ? 1 : 0,
                ForbiddenLinks = arena.Names(ForbiddenLinks),
                Aircraft = Aircraft.Pack(),
                Velocity = Velocity,
                ArriveHeading = ArriveHeading,
                Gravity = Gravity,
                Timed = Depart != null || Speed != 0 ? 1 : 0,
                Depart = Depart ?? 0,
                Speed = Speed,
                BodyMargin = BodyMargin,
                TimeMargin = TimeMargin,
            };
            packed.Via = arena.Copy(Via, out packed.ViaCount);
            if (ZoneCosts != null)
            {
                packed.ZoneCosts = arena.Allocate<ZoneCost>(ZoneCosts.Length);
                foreach (TagCost cost in ZoneCosts)
                {
                    var each = new ZoneCost { Tag = arena.Text(cost.Tag), Multiplier = cost.Multiplier };
                    packed.ZoneCosts[packed.ZoneCostCount++] = each;
                }
            }
            return arena.Copy(packed);
        }
    }
}
