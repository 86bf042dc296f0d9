using System;

namespace Airlane
{
    public readonly struct Vec3
    {
        public Vec3(double x, double y, double z)
        {
            X = x;
            Y = y;
            Z = z;
        }

        public double X { get; }
        public double Y { get; }
        public double Z { get; }

        public override string ToString() => FormattableString.Invariant($"({X}, {Y}, {Z})");
    }

    /// <summary>A rotation. The default means none, or keeps that of a thing that is moved.</summary>
    public readonly struct Quat
    {
        public Quat(double x, double y, double z, double w)
        {
            X = x;
            Y = y;
            Z = z;
            W = w;
        }

        public double X { get; }
        public double Y { get; }
        public double Z { get; }
        public double W { get; }
    }

    public readonly struct Box
    {
        public Box(Vec3 low, Vec3 high)
        {
            Low = low;
            High = high;
        }

        public Vec3 Low { get; }
        public Vec3 High { get; }
    }

    public readonly struct Segment
    {
        public Segment(Vec3 from, Vec3 to)
        {
            From = from;
            To = to;
        }

        public Vec3 From { get; }
        public Vec3 To { get; }
    }
}
