using Airlane.Native;

namespace Airlane
{
    // Commands for agents. A wrong one gives an event of the kind CommandRefused.
    public sealed unsafe partial class World
    {
        public void AddAgent(ulong agent, Vec3 position, AgentOptions options = default)
        {
            using Arena arena = Arena.Open();
            Check(Api.airlane_add_agent(id, agent, position, options.Pack(arena)));
        }

        /// <summary>The agent brakes, and hovers.</summary>
        public void Stop(ulong agent) => Give(agent, default, default);

        public void MoveTo(ulong agent, Vec3 goal, PathOptions options = default) =>
            Give(agent, new Order { Kind = 1, Point = goal }, options);

        public void Follow(ulong agent, string body, double distance, PathOptions options = default) =>
            Give(agent, new Order { Kind = 2, Distance = distance }, options, body);

        public void Follow(ulong agent, ulong leader, double distance, PathOptions options = default) =>
            Give(agent, new Order { Kind = 3, Agent = leader, Distance = distance }, options);

        public void Patrol(ulong agent, Vec3[] points, PathOptions options = default) =>
            Give(agent, new Order { Kind = 4 }, options, points: points);

        public void Wander(ulong agent, Vec3 center, double distance, PathOptions options = default) =>
            Give(agent, new Order { Kind = 5, Point = center, Distance = distance }, options);

        public void Teleport(ulong agent, Vec3 position) => Check(Api.airlane_teleport_agent(id, agent, position));

        /// <summary>Says where an agent really is, if the game's own physics moves it.</summary>
        public void Report(ulong agent, Vec3 position) => Check(Api.airlane_report_agent(id, agent, position));

        public void RemoveAgent(ulong agent) => Check(Api.airlane_remove_agent(id, agent));

        private void Give(ulong agent, Order order, PathOptions options, string? body = null, Vec3[]? points = null)
        {
            using Arena arena = Arena.Open();
            order.StructSize = (uint)sizeof(Order);
            order.Body = arena.Text(body);
            order.Part = arena.Text(options.Part);
            order.Points = arena.Copy(points, out order.PointCount);
            Check(Api.airlane_order_agent(id, agent, &order, options.Pack(arena)));
        }
    }
}
