using System;
using Airlane.Native;

namespace Airlane
{
    // Parts, tiles, hidden objects and links. Remove() undoes each.
    public sealed unsafe partial class World
    {
        /// <summary>Places a map. A moving part costs almost nothing to move, and carries the agents in it.</summary>
        public void SetPart(string name, Map map, Vec3 position, Quat rotation = default, bool moving = false)
        {
            using Arena arena = Arena.Open();
            Check(Api.airlane_set_part(id, arena.Text(name), map.Id, position, rotation, moving ? 1 : 0));
            GC.KeepAlive(map);
        }

        public void LoadTile(string name)
        {
            using Arena arena = Arena.Open();
            Check(Api.airlane_load_tile(id, arena.Text(name)));
        }

        /// <summary>Keeps the tiles near the agents loaded, as a new world does. 0 gives a default.</summary>
        public void StreamTiles(bool enabled, double distance = 0, uint memoryMib = 0) =>
            Check(Api.airlane_stream_tiles(id, enabled ? 1 : 0, distance, memoryMib));

        /// <summary>Adds a hole that switches off the baked shapes with that name.</summary>
        public void HideObject(string name, string shapeName)
        {
            using Arena arena = Arena.Open();
            Check(Api.airlane_hide_object(id, arena.Text(name), arena.Text(shapeName)));
        }

        public void SetLink(string name, Vec3 from, Vec3 to, LinkOptions options = default)
        {
            using Arena arena = Arena.Open();
            Check(Api.airlane_set_link(id, arena.Text(name), from, to, options.Pack(arena)));
        }
    }
}
