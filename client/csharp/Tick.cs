using System;
using Airlane.Native;

namespace Airlane
{
    public enum AgentState
    {
        Idle,
        Moving,
        Waiting,
        Stuck,
        Arrived,
        Failed,
    }

    public enum EventKind
    {
        Arrived,
        Failed,
        Stuck,
        MovingAgain,
        PassedPoint,
        CommandRefused,
        AtLink,
        UpdateRefused = 100,
        Disconnected,
        Connected,
        WorldReplaced,
    }

    public readonly struct Pose
    {
        public ulong Agent { get; }
        public Vec3 Position { get; }
        public Vec3 Velocity { get; }
        public Vec3 Facing { get; }
        public AgentState State { get; }

        /// <summary>An aircraft's roll about its facing, in degrees.</summary>
        public double Bank { get; }
    }

    public readonly struct WorldEvent
    {
        internal WorldEvent(EventKind kind, ulong agent, int detail, string message, Vec3 point)
        {
            Kind = kind;
            Agent = agent;
            Detail = detail;
            Message = message;
            Point = point;
        }

        public EventKind Kind { get; }
        public ulong Agent { get; }
        public int Detail { get; }
        public string Message { get; }

        /// <summary>For AtLink, whose message is the link's name: its exit.</summary>
        public Vec3 Point { get; }
    }

    /// <summary>A list that foreach and indexing can read without making garbage.</summary>
    public sealed class TickList<T>
    {
        private T[] items = Array.Empty<T>();

        public int Count { get; private set; }

        public T this[int index] =>
            items[index < Count ? index : throw new ArgumentOutOfRangeException(nameof(index))];

        public Enumerator GetEnumerator() => new Enumerator(this);

        internal T[] Reset(nuint count, int likely = 0)
        {
            Count = (int)count;
            int room = Math.Max(Count, likely);
            if (items.Length < room) items = new T[2 * room];
            return items;
        }

        public struct Enumerator
        {
            private readonly TickList<T> list;
            private int index;

            internal Enumerator(TickList<T> all)
            {
                list = all;
                index = -1;
            }

            public readonly T Current => list[index];

            public bool MoveNext() => ++index < list.Count;
        }
    }

    /// <summary>What has come back from a world's ticks. Its next EndTick() overwrites this.</summary>
    public sealed class Tick
    {
        /// <summary>Every agent, if a step has come back.</summary>
        public TickList<Pose> Poses { get; } = new TickList<Pose>();

        public TickList<WorldEvent> Events { get; } = new TickList<WorldEvent>();

        internal unsafe void Fill(in Native.Tick tick)
        {
            Pose[] poses = Poses.Reset(tick.PoseCount);
            for (int i = 0; i < Poses.Count; ++i) poses[i] = tick.Poses[i];
            WorldEvent[] events = Events.Reset(tick.EventCount, likely: Poses.Count);
            for (int i = 0; i < Events.Count; ++i)
            {
                Event each = tick.Events[i];
                string message = Api.TextOf(each.Message);
                events[i] = new WorldEvent((EventKind)each.Kind, each.Agent, each.Detail, message, each.Point);
            }
        }
    }
}
