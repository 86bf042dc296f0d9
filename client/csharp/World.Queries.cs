using System;
using Airlane.Native;

namespace Airlane
{
    // The calls that read a world. They block, and return new arrays.
    public sealed unsafe partial class World
    {
        /// <summary>A trip with no route is no exception: see the status. A wrong request is one.</summary>
        public Route FindPath(Vec3 start, Vec3 goal, PathOptions options = default)
        {
            Route route = FindPaths(new[] { new Segment(start, goal) }, options)[0];
            return route.Status != PathStatus.Invalid
                ? route
                : throw new AirlaneException(ErrorCode.InvalidArgument, route.Message);
        }

        /// <summary>Searches on several threads.</summary>
        public Route[] FindPaths(Segment[] trips, PathOptions options = default)
        {
            using Arena arena = Arena.Open();
            Segment* inputs = arena.Copy(trips, out nuint count);
            Check(Api.airlane_find_paths(id, inputs, count, options.Pack(arena), out Paths* paths));
            return Take(paths);
        }

        public PathStatus[] CanReach(Segment[] trips, PathOptions options = default)
        {
            using Arena arena = Arena.Open();
            Segment* inputs = arena.Copy(trips, out nuint count);
            PathStatus* statuses = arena.Allocate<PathStatus>((int)count);
            Check(Api.airlane_can_reach(id, inputs, count, options.Pack(arena), statuses));
            return Api.Copy(statuses, count);
        }

        public CastHit[] Cast(Segment[] rays, PathOptions options = default)
        {
            using Arena arena = Arena.Open();
            Segment* inputs = arena.Copy(rays, out nuint count);
            Hit* hit = arena.Allocate<Hit>((int)count);
            Check(Api.airlane_cast(id, inputs, count, options.Pack(arena), hit));
            var hits = new CastHit[count];
            for (int i = 0; i < hits.Length; ++i, ++hit)
            {
                string name = Api.TextOf(hit->Name);
                hits[i] = new CastHit((HitKind)hit->Kind, hit->Distance, hit->Point, hit->Normal, name);
            }
            return hits;
        }

        /// <summary>An answer is NaN if there is no free point.</summary>
        public Vec3[] NearestFree(Vec3[] points, PathOptions options = default)
        {
            using Arena arena = Arena.Open();
            Vec3* inputs = arena.Copy(points, out nuint count);
            Vec3* nearest = arena.Allocate<Vec3>((int)count);
            Check(Api.airlane_nearest_free(id, inputs, count, options.Pack(arena), nearest));
            return Api.Copy(nearest, count);
        }

        public Vec3[] RandomPoints(int count, ulong seed = 0, Box within = default, PathOptions options = default)
        {
            using Arena arena = Arena.Open();
            nuint found = checked((nuint)count);
            Vec3* points = arena.Allocate<Vec3>(count);
            Check(Api.airlane_random_points(id, seed, &within, options.Pack(arena), points, ref found));
            return Api.Copy(points, found);
        }

        /// <summary>For debug drawing.</summary>
        public Node[] ListNodes(NodeOptions options = default, int most = 100_000)
        {
            using Arena arena = Arena.Open();
            nuint count = checked((nuint)most);
            Node* nodes = arena.Allocate<Node>(most);
            Check(Api.airlane_list_nodes(id, options.Pack(arena), nodes, ref count));
            return Api.Copy(nodes, count);
        }

        /// <summary>For debug drawing.</summary>
        public Route[] ListAgentPaths()
        {
            Check(Api.airlane_list_agent_paths(id, out Paths* paths));
            return Take(paths);
        }

        private static Route[] Take(Paths* paths)
        {
            try
            {
                Vec3[] points = Api.Copy(paths->Points, paths->PointCount);
                var routes = new Route[paths->Count];
                for (int i = 0; i < routes.Length; ++i)
                {
                    Path* path = paths->Items + i;
                    int first = (int)(path->Points - paths->Points);
                    routes[i] = new Route(*path, new ArraySegment<Vec3>(points, first, (int)path->PointCount));
                }
                return routes;
            }
            finally
            {
                Api.airlane_free_paths(paths);
            }
        }
    }
}
