using Airlane.Native;

namespace Airlane
{
    /// <summary>
    /// The shape of part of a level, or of an obstacle, a zone or a body. It is centred on its own origin, and is
    /// scaled, rotated and then moved.
    /// </summary>
    public struct Shape
    {
        private Native.Shape plain;
        private Vec3[]? points;
        private uint[]? indices;
        private float[,]? heights;
        private string? name;

        public static Shape Sphere(double radius) => new Shape { plain = { Kind = 1, Radius = radius } };

        public static Shape Box(Vec3 size) => new Shape { plain = { Kind = 2, Size = size } };

        /// <summary>The length is along y, without the two caps.</summary>
        public static Shape Capsule(double radius, double length) =>
            new Shape { plain = { Kind = 3, Radius = radius, Length = length } };

        public static Shape Cylinder(double radius, double length) =>
            new Shape { plain = { Kind = 4, Radius = radius, Length = length } };

        public static Shape Hull(Vec3[] points) => new Shape { plain = { Kind = 5 }, points = points };

        /// <summary>With no indices, each three points are a triangle.</summary>
        public static Shape Mesh(Vec3[] points, uint[]? indices = null) =>
            new Shape { plain = { Kind = 6 }, points = points, indices = indices };

        /// <summary>heights[z, x] along y, one unit apart. NaN makes a hole.</summary>
        public static Shape Heightmap(float[,] heights) => new Shape { plain = { Kind = 7 }, heights = heights };

        /// <summary>A copy that is placed there. The default scale means 1.</summary>
        public readonly Shape At(Vec3 position, Quat rotation = default, Vec3 scale = default)
        {
            Shape placed = this;
            placed.plain.Position = position;
            placed.plain.Rotation = rotation;
            placed.plain.Scale = scale;
            return placed;
        }

        /// <summary>A copy that World.HideObject() can switch off, once it is baked.</summary>
        public readonly Shape Named(string text)
        {
            Shape named = this;
            named.name = text;
            return named;
        }

        internal readonly unsafe Native.Shape Pack(Arena arena)
        {
            Native.Shape shape = plain;
            shape.StructSize = (uint)sizeof(Native.Shape);
            shape.Name = arena.Text(name);
            shape.Points = arena.Copy(points, out shape.PointCount);
            shape.Indices = arena.Copy(indices, out shape.IndexCount);
            if (heights == null) return shape;
            shape.Rows = (nuint)heights.GetLength(0);
            shape.Columns = (nuint)heights.GetLength(1);
            float* next = shape.Heights = arena.Allocate<float>(heights.Length);
            foreach (float height in heights) *next++ = height;
            return shape;
        }
    }
}
