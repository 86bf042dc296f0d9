using System;
using Airlane.Native;

namespace Airlane
{
    public enum PathStatus
    {
        Complete,
        Partial,
        Unreachable,
        BudgetExhausted,
        StartBlocked,
        GoalBlocked,
        OutOfBounds,
        Invalid = 8,
    }

    public enum HitKind
    {
        Nothing,
        Level,
        Obstacle,
        Body,
    }

    /// <summary>The answer to a trip. It is not called Path, which System.IO has taken.</summary>
    public readonly struct Route
    {
        internal unsafe Route(in Path path, ArraySegment<Vec3> points)
        {
            Status = (PathStatus)path.Status;
            Points = points;
            Times = path.Times == null ? null : Api.Copy(path.Times, path.PointCount);
            Headings = path.Headings == null ? null : Api.Copy(path.Headings, path.PointCount);
            Banks = path.Banks == null ? null : Api.Copy(path.Banks, path.PointCount);
            Length = path.Length;
            Cost = path.Cost;
            Message = Api.TextOf(path.Message);
            Agent = path.Agent;
            Tile = Api.TextOf(path.Tile);
            Links = path.LinkCount == 0 ? Array.Empty<RouteLink>() : new RouteLink[path.LinkCount];
            for (int i = 0; i < Links.Length; ++i)
            {
                Links[i] = new RouteLink(Api.TextOf(path.Links[i].Name), (int)path.Links[i].Index);
            }
        }

        public PathStatus Status { get; }
        public ArraySegment<Vec3> Points { get; }
        public double[]? Times { get; }
        public Vec3[]? Headings { get; }
        public double[]? Banks { get; }
        public double Length { get; }
        public double Cost { get; }
        public string Message { get; }
        public ulong Agent { get; }
        public RouteLink[] Links { get; }

        /// <summary>One that it needs and is not loaded, or else "".</summary>
        public string Tile { get; }
    }

    /// <summary>The segment from the point with this index to the next is not flown or walked.</summary>
    public readonly struct RouteLink
    {
        internal RouteLink(string name, int index)
        {
            Name = name;
            Index = index;
        }

        public string Name { get; }
        public int Index { get; }
    }

    public readonly struct CastHit
    {
        internal CastHit(HitKind kind, double distance, Vec3 point, Vec3 normal, string name)
        {
            Kind = kind;
            Distance = distance;
            Point = point;
            Normal = normal;
            Name = name;
        }

        public HitKind Kind { get; }
        public double Distance { get; }
        public Vec3 Point { get; }
        public Vec3 Normal { get; }
        public string Name { get; }
    }

    /// <summary>A node of the octree.</summary>
    public readonly struct Node
    {
        public Box Box { get; }
        public int Level { get; }
    }
}
