using Airlane.Native;

namespace Airlane
{
    // Cover and vantage, as queries and as orders.
    public sealed unsafe partial class World
    {
        /// <summary>Places within that flight distance that no threat sees, the nearest first.</summary>
        public Vec3[] FindCover(
            Vec3 at, Vec3[] threats, double distance, int count = 1, Vec3[]? taken = null,
            PathOptions options = default)
        {
            using Arena arena = Arena.Open();
            var tactic = new Tactic { StructSize = (uint)sizeof(Tactic), At = at, Distance = distance };
            tactic.Threats = arena.Copy(threats, out tactic.ThreatCount);
            tactic.Taken = arena.Copy(taken, out tactic.TakenCount);
            nuint found = checked((nuint)count);
            Vec3* points = arena.Allocate<Vec3>(count);
            Check(Api.airlane_find_cover(id, &tactic, options.Pack(arena), points, ref found));
            return Api.Copy(points, found);
        }

        /// <summary>Places that see the target, the nearest first. A distance of 0 allows any flight.</summary>
        public Vec3[] FindVantage(
            Vec3 at, Vec3 target, SightRange range, double distance = 0, int count = 1, Vec3[]? taken = null,
            PathOptions options = default)
        {
            using Arena arena = Arena.Open();
            var tactic = new Tactic
            {
                StructSize = (uint)sizeof(Tactic),
                At = at,
                Distance = distance,
                Target = target,
                MinRange = range.Near,
                MaxRange = range.Far,
                MinHeight = range.MinHeight,
                MaxHeight = range.MaxHeight,
            };
            tactic.Taken = arena.Copy(taken, out tactic.TakenCount);
            nuint found = checked((nuint)count);
            Vec3* points = arena.Allocate<Vec3>(count);
            Check(Api.airlane_find_vantage(id, &tactic, options.Pack(arena), points, ref found));
            return Api.Copy(points, found);
        }

        /// <summary>The agent keeps hidden from these bodies, agents and points.</summary>
        public void Hide(
            ulong agent, double distance, string[]? bodies = null, ulong[]? agents = null, Vec3[]? points = null,
            PathOptions options = default)
        {
            using Arena arena = Arena.Open();
            var order = new Order { Kind = 6, Distance = distance, Bodies = arena.Names(bodies) };
            order.Agents = arena.Copy(agents, out order.AgentCount);
            Give(agent, order, options, points: points);
        }

        public void KeepInSight(ulong agent, string body, SightRange range, PathOptions options = default) =>
            Give(agent, ToKeepInSight(7, 0, range), options, body);

        public void KeepInSight(ulong agent, ulong target, SightRange range, PathOptions options = default) =>
            Give(agent, ToKeepInSight(8, target, range), options);

        private static Order ToKeepInSight(int kind, ulong target, SightRange range) => new Order
        {
            Kind = kind,
            Agent = target,
            MinRange = range.Near,
            MaxRange = range.Far,
            MinHeight = range.MinHeight,
            MaxHeight = range.MaxHeight,
        };
    }
}
