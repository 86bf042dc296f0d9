using System.Runtime.InteropServices;
using System.Text;

namespace Airlane.Native
{
    // The functions of airlane.h. A handle is a struct of one 64-bit number, which is passed as that number.
    internal static unsafe class Api
    {
        private const string Library = "libairlane";

        public static void Check(ErrorCode code)
        {
            if (code != ErrorCode.Ok) throw new AirlaneException(code, TextOf(airlane_last_error()));
        }

        // An empty text makes no garbage.
        public static string TextOf(byte* utf8)
        {
            int length = 0;
            while (utf8[length] != 0) ++length;
            return length == 0 ? "" : Encoding.UTF8.GetString(utf8, length);
        }

        public static T[] Copy<T>(T* items, nuint count) where T : unmanaged
        {
            var copy = new T[count];
            for (int i = 0; i < copy.Length; ++i) copy[i] = items[i];
            return copy;
        }

        [DllImport(Library)]
        public static extern byte* airlane_last_error();

        [DllImport(Library)]
        public static extern ErrorCode airlane_bake(Shape* shapes, nuint count, BakeOptions* options, out ulong map);

        [DllImport(Library)]
        public static extern ErrorCode airlane_load_map(byte* path, out ulong map);

        [DllImport(Library)]
        public static extern ErrorCode airlane_decode_map(byte* file, nuint size, out ulong map);

        [DllImport(Library)]
        public static extern ErrorCode airlane_save_map(ulong map, byte* path);

        [DllImport(Library)]
        public static extern ErrorCode airlane_get_map_info(ulong map, out MapInfo* info);

        [DllImport(Library)]
        public static extern ErrorCode airlane_destroy_map(ulong map);

        [DllImport(Library)]
        public static extern ErrorCode airlane_create_world(ulong map, WorldOptions* options, out ulong world);

        [DllImport(Library)]
        public static extern ErrorCode airlane_join_world(WorldOptions* options, out ulong world);

        [DllImport(Library)]
        public static extern ErrorCode airlane_destroy_world(ulong world);

        [DllImport(Library)]
        public static extern ErrorCode airlane_set_thing(
            ulong world, int role, byte* name, Shape* shape, ThingOptions* options);

        [DllImport(Library)]
        public static extern ErrorCode airlane_move_thing(
            ulong world, int role, byte* name, Vec3 position, Quat rotation);

        [DllImport(Library)]
        public static extern ErrorCode airlane_remove_thing(ulong world, int role, byte* name);

        [DllImport(Library)]
        public static extern ErrorCode airlane_set_part(
            ulong world, byte* name, ulong map, Vec3 position, Quat rotation, int moving);

        [DllImport(Library)]
        public static extern ErrorCode airlane_load_tile(ulong world, byte* name);

        [DllImport(Library)]
        public static extern ErrorCode airlane_stream_tiles(ulong world, int enabled, double distance, uint memoryMib);

        [DllImport(Library)]
        public static extern ErrorCode airlane_hide_object(ulong world, byte* name, byte* shapeName);

        [DllImport(Library)]
        public static extern ErrorCode airlane_set_link(
            ulong world, byte* name, Vec3 from, Vec3 to, LinkOptions* options);

        [DllImport(Library)]
        public static extern ErrorCode airlane_set_clock(ulong world, double seconds);
        [DllImport(Library)]
        public static extern ErrorCode airlane_commit(ulong world);

        [DllImport(Library)]
        public static extern ErrorCode airlane_find_paths(
            ulong world, Segment* trips, nuint count, PathOptions* options, out Paths* paths);

        [DllImport(Library)]
        public static extern ErrorCode airlane_free_paths(Paths* paths);

        [DllImport(Library)]
        public static extern ErrorCode airlane_cast(
            ulong world, Segment* rays, nuint count, PathOptions* options, Hit* hits);

        [DllImport(Library)]
        public static extern ErrorCode airlane_nearest_free(
            ulong world, Vec3* points, nuint count, PathOptions* options, Vec3* nearest);

        [DllImport(Library)]
        public static extern ErrorCode airlane_can_reach(
            ulong world, Segment* trips, nuint count, PathOptions* options, PathStatus* statuses);

        [DllImport(Library)]
        public static extern ErrorCode airlane_find_cover(
            ulong world, Tactic* tactic, PathOptions* options, Vec3* points, ref nuint count);
        [DllImport(Library)]
        public static extern ErrorCode airlane_find_vantage(
            ulong world, Tactic* tactic, PathOptions* options, Vec3* points, ref nuint count);
        [DllImport(Library)]
        public static extern ErrorCode airlane_random_points(
            ulong world, ulong seed, Box* within, PathOptions* options, Vec3* points, ref nuint count);

        [DllImport(Library)]
        public static extern ErrorCode airlane_add_agent(
            ulong world, ulong agent, Vec3 position, AgentOptions* options);

        [DllImport(Library)]
        public static extern ErrorCode airlane_order_agent(
            ulong world, ulong agent, Order* order, PathOptions* options);

        [DllImport(Library)]
        public static extern ErrorCode airlane_teleport_agent(ulong world, ulong agent, Vec3 position);

        [DllImport(Library)]
        public static extern ErrorCode airlane_report_agent(ulong world, ulong agent, Vec3 position);

        [DllImport(Library)]
        public static extern ErrorCode airlane_remove_agent(ulong world, ulong agent);

        [DllImport(Library)]
        public static extern ErrorCode airlane_begin_tick(ulong world, double seconds);

        [DllImport(Library)]
        public static extern ErrorCode airlane_end_tick(ulong world, double wait, out Tick* tick);

        [DllImport(Library)]
        public static extern ErrorCode airlane_list_nodes(
            ulong world, NodeOptions* options, Node* nodes, ref nuint count);

        [DllImport(Library)]
        public static extern ErrorCode airlane_list_agent_paths(ulong world, out Paths* paths);
    }
}
