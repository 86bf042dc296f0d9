namespace Airlane
{
    /// <summary>Where a body is at one time on the world's clock. With no rotation, it has its shape's.</summary>
    public readonly struct Key
    {
        public Key(double time, Vec3 position, Quat rotation = default)
        {
            Time = time;
            Position = position;
            Rotation = rotation;
        }

        public double Time { get; }
        public Vec3 Position { get; }
        public Quat Rotation { get; }
    }

    /// <summary>A MinSpeed makes a flyer an aircraft, which cannot hover.</summary>
    public struct Aircraft
    {
        public double MinSpeed { get; set; }

        /// <summary>In degrees. Null means no limit.</summary>
        public double? ClimbAngle { get; set; }

        /// <summary>Null means the same as the climb.</summary>
        public double? DiveAngle { get; set; }

        internal readonly Native.Aircraft Pack() =>
            new Native.Aircraft { MinSpeed = MinSpeed, ClimbAngle = Pack(ClimbAngle), DiveAngle = Pack(DiveAngle) };

        private static double Pack(double? angle)
        {
            if (angle < 0) throw new AirlaneException(ErrorCode.InvalidArgument, "an angle must not be negative");
            return angle == 0 ? -1 : angle ?? 0;
        }
    }

    /// <summary>Where to see a target from: its distance, and perhaps the height above it.</summary>
    public readonly struct SightRange
    {
        public SightRange(
            double near, double far,
            double minHeight = double.NegativeInfinity, double maxHeight = double.PositiveInfinity)
        {
            Near = near;
            Far = far;
            MinHeight = minHeight;
            MaxHeight = maxHeight;
        }

        public double Near { get; }
        public double Far { get; }
        public double MinHeight { get; }
        public double MaxHeight { get; }
    }
}
