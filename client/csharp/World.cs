using System;
using Airlane.Native;

namespace Airlane
{
    /// <summary>
    /// An obstacle blocks paths, a zone has tags that a path may avoid, a body is an actor, and a hole removes the
    /// level. Parts and links have no shape: use SetPart() and SetLink().
    /// </summary>
    public enum Role
    {
        Obstacle,
        Zone,
        Body,
        Hole,
        Part,
        Link,
    }

    /// <summary>
    /// A map with obstacles, zones, bodies and agents, in this process or on a server. Updates are queued, and the
    /// next query or tick sees them. Any thread may use it.
    /// </summary>
    public sealed unsafe partial class World : IDisposable
    {
        private readonly ulong id;
        private readonly Tick tick = new Tick();

        public World(Map map, WorldOptions options = default)
        {
            using Arena arena = Arena.Open();
            Api.Check(Api.airlane_create_world(map.Id, options.Pack(arena), out id));
            GC.KeepAlive(map);
        }

        private World(ulong joined) => id = joined;

        ~World() => Api.airlane_destroy_world(id);

        /// <summary>Uses the world with that name, which already exists on the server.</summary>
        public static World Join(WorldOptions options)
        {
            using Arena arena = Arena.Open();
            Api.Check(Api.airlane_join_world(options.Pack(arena), out ulong joined));
            return new World(joined);
        }

        /// <summary>Adds a thing, or replaces the one of that role and name.</summary>
        public void Set(Role role, string name, Shape shape, ThingOptions options = default)
        {
            using Arena arena = Arena.Open();
            Native.Shape packed = shape.Pack(arena);
            Check(Api.airlane_set_thing(id, (int)role, arena.Text(name), &packed, options.Pack(arena)));
        }

        public void Move(Role role, string name, Vec3 position, Quat rotation = default)
        {
            using Arena arena = Arena.Open();
            Check(Api.airlane_move_thing(id, (int)role, arena.Text(name), position, rotation));
        }

        public void Remove(Role role, string name)
        {
            using Arena arena = Arena.Open();
            Check(Api.airlane_remove_thing(id, (int)role, arena.Text(name)));
        }

        /// <summary>Moves the bodies that have keys. Call it before each tick.</summary>
        public void SetClock(double seconds) => Check(Api.airlane_set_clock(id, seconds));

        /// <summary>Blocks until the world has the queued updates.</summary>
        public void Commit() => Check(Api.airlane_commit(id));

        /// <summary>Sends what is queued, and moves the agents on. It does not block.</summary>
        public void BeginTick(double seconds) => Check(Api.airlane_begin_tick(id, seconds));

        /// <summary>Waits up to that many seconds for the ticks that have begun.</summary>
        public Tick EndTick(double wait = 0)
        {
            lock (tick)
            {
                Check(Api.airlane_end_tick(id, wait, out Native.Tick* result));
                tick.Fill(*result);
                GC.KeepAlive(this);
                return tick;
            }
        }

        public void Dispose()
        {
            lock (tick) Api.airlane_destroy_world(id);
            GC.SuppressFinalize(this);
        }

        // It also keeps the finalizer from running before the call.
        private void Check(ErrorCode code)
        {
            Api.Check(code);
            GC.KeepAlive(this);
        }
    }
}
