using System;

// The library fills some of these fields, which the compiler cannot see.
#pragma warning disable CS0649

// The structs of airlane.h that the public types do not already match.
namespace Airlane.Native
{
    internal unsafe struct Names
    {
        public byte** Items;
        public nuint Count;
    }

    internal unsafe struct Shape
    {
        public uint StructSize;
        public int Kind;
        public Vec3 Position;
        public Quat Rotation;
        public Vec3 Scale;
        public Vec3 Size;
        public double Radius;
        public double Length;
        public Vec3* Points;
        public nuint PointCount;
        public uint* Indices;
        public nuint IndexCount;
        public float* Heights;
        public nuint Columns;
        public nuint Rows;
        public byte* Name;
    }

    internal unsafe struct BakeOptions
    {
        public uint StructSize;
        public int ZUp;
        public double VoxelSize;
        public double* Radii;
        public nuint RadiusCount;
        public Walker* Walkers;
        public nuint WalkerCount;
        public Box Bounds;
        public double Padding;
        public Vec3* Seeds;
        public nuint SeedCount;
        public IntPtr Progress;
        public IntPtr User;
        public long Threads;
    }

    internal unsafe struct MapInfo
    {
        public Box Bounds;
        public double VoxelSize;
        public double* Radii;
        public nuint RadiusCount;
        public byte* Warnings;
        public byte* File;
        public nuint FileSize;
    }

    internal unsafe struct WorldOptions
    {
        public uint StructSize;
        public uint AgentDelay;
        public byte* Server;
        public byte* Name;
        public byte* Token;
        public byte* TlsAuthority;
        public byte* TlsCertificate;
        public byte* TlsKey;
        public int Tls;
        public int Workers;
        public double Timeout;
    }

    internal unsafe struct ThingOptions
    {
        public uint StructSize;
        public Names Tags;
        public double MovementThreshold;
        public double TimeToLive;
        public Key* Keys;
        public nuint KeyCount;
        public int Loop;
    }

    internal unsafe struct ZoneCost
    {
        public byte* Tag;
        public double Multiplier;
    }

    internal struct Aircraft
    {
        public double MinSpeed;
        public double ClimbAngle;
        public double DiveAngle;
    }

    internal unsafe struct PathOptions
    {
        public uint StructSize;
        public int Walk;
        public double Radius;
        public double SnapDistance;
        public double GoalTolerance;
        public double Margin;
        public int AllowPartial;
        public uint MaxExpansions;
        public Names IgnoredNames;
        public Names IgnoredTags;
        public Names ForbiddenZones;
        public ZoneCost* ZoneCosts;
        public nuint ZoneCostCount;
        public Vec3* Via;
        public nuint ViaCount;
        public double Lowest;
        public double Highest;
        public double MaxSpeed;
        public double MaxAcceleration;
        public double TurnRadius;
        public int Links;
        public Names ForbiddenLinks;
        public Aircraft Aircraft;
        public Vec3 Velocity;
        public Vec3 ArriveHeading;
        public double Gravity;
        public int Timed;
        public double Depart;
        public double Speed;
        public double BodyMargin;
        public double TimeMargin;
    }

    internal struct LinkOptions
    {
        public uint StructSize;
        public int TwoWay;
        public double Cost;
        public Names Tags;
        public int Disabled;
    }

    internal unsafe struct PathLink
    {
        public byte* Name;
        public uint Index;
    }

    internal unsafe struct Path
    {
        public int Status;
        public uint PointCount;
        public Vec3* Points;
        public double* Times;
        public double Length;
        public double Cost;
        public byte* Message;
        public ulong Agent;
        public PathLink* Links;
        public nuint LinkCount;
        public byte* Tile;
        public Vec3* Headings;
        public double* Banks;
    }

    internal unsafe struct Paths
    {
        public Path* Items;
        public nuint Count;
        public Vec3* Points;
        public nuint PointCount;
    }

    internal unsafe struct Hit
    {
        public double Distance;
        public Vec3 Point;
        public Vec3 Normal;
        public int Kind;
        public fixed byte Name[132];
    }

    internal unsafe struct Tactic
    {
        public uint StructSize;
        public Vec3 At;
        public double Distance;
        public Vec3* Threats;
        public nuint ThreatCount;
        public Vec3 Target;
        public double MinRange;
        public double MaxRange;
        public double MinHeight;
        public double MaxHeight;
        public Vec3* Taken;
        public nuint TakenCount;
    }

    internal struct AgentOptions
    {
        public uint StructSize;
        public int Walk;
        public double Radius;
        public double MaxSpeed;
        public double MaxAcceleration;
        public int Priority;
        public uint Groups;
        public uint IgnoredGroups;
        public Vec3 Velocity;
        public LinkUse Links;
        public Aircraft Aircraft;
        public double TurnRadius;
    }

    internal unsafe struct Order
    {
        public uint StructSize;
        public int Kind;
        public Vec3 Point;
        public double Distance;
        public byte* Body;
        public ulong Agent;
        public Vec3* Points;
        public nuint PointCount;
        public byte* Part;
        public Names Bodies;
        public ulong* Agents;
        public nuint AgentCount;
        public double MinRange;
        public double MaxRange;
        public double MinHeight;
        public double MaxHeight;
    }

    internal unsafe struct Event
    {
        public ulong Agent;
        public int Kind;
        public int Detail;
        public byte* Message;
        public Vec3 Point;
    }

    internal unsafe struct Tick
    {
        public Pose* Poses;
        public nuint PoseCount;
        public Event* Events;
        public nuint EventCount;
    }

    internal struct NodeOptions
    {
        public uint StructSize;
        public int FreeSpace;
        public uint Layer;
        public int FinestLevel;
        public Box Within;
    }
}
