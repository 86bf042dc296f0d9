using System;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using System.Threading;
using Airlane.Native;

namespace Airlane
{
    /// <summary>A baked level, which any number of worlds can share. Any thread may use it.</summary>
    public sealed unsafe class Map : IDisposable
    {
        private static readonly ProgressCallback OnProgress = Baking.OnProgress;

        private readonly object disposal = new object();

        private Map(ulong id)
        {
            Id = id;
            Api.Check(Api.airlane_get_map_info(id, out MapInfo* info));
            Bounds = info->Bounds;
            VoxelSize = info->VoxelSize;
            Radii = Api.Copy(info->Radii, info->RadiusCount);
            Warnings = Api.TextOf(info->Warnings);
        }

        ~Map() => Api.airlane_destroy_map(Id);

        private delegate int ProgressCallback(IntPtr user, double done);

        public Box Bounds { get; }
        public double VoxelSize { get; }
        public IReadOnlyList<double> Radii { get; }

        /// <summary>From the bake, one on each line.</summary>
        public string Warnings { get; }

        internal ulong Id { get; }

        /// <summary>Blocks until the map is ready. It calls <paramref name="progress"/> on this thread.</summary>
        public static Map Bake(
            IReadOnlyList<Shape> shapes, BakeOptions options = default, Action<double>? progress = null,
            CancellationToken cancel = default)
        {
            using Arena arena = Arena.Open();
            Native.Shape* level = arena.Allocate<Native.Shape>(shapes.Count);
            for (int i = 0; i < shapes.Count; ++i) level[i] = shapes[i].Pack(arena);
            Native.BakeOptions* packed = options.Pack(arena);
            packed->Progress = Marshal.GetFunctionPointerForDelegate(OnProgress);

            var baking = new Baking { Progress = progress, Cancel = cancel };
            GCHandle user = GCHandle.Alloc(baking);
            packed->User = GCHandle.ToIntPtr(user);
            ErrorCode code = Api.airlane_bake(level, (nuint)shapes.Count, packed, out ulong id);
            user.Free();
            baking.Failure?.Throw();
            Api.Check(code);
            return new Map(id);
        }

        public static Map Load(string path)
        {
            using Arena arena = Arena.Open();
            Api.Check(Api.airlane_load_map(arena.Text(path), out ulong id));
            return new Map(id);
        }

        /// <summary>Takes the bytes of an .airmap file.</summary>
        public static Map Decode(byte[] file)
        {
            fixed (byte* bytes = file)
            {
                Api.Check(Api.airlane_decode_map(bytes, (nuint)file.Length, out ulong id));
                return new Map(id);
            }
        }

        public byte[] Encode()
        {
            lock (disposal)
            {
                Api.Check(Api.airlane_get_map_info(Id, out MapInfo* info));
                byte[] file = Api.Copy(info->File, info->FileSize);
                GC.KeepAlive(this);
                return file;
            }
        }

        public void Save(string path)
        {
            using Arena arena = Arena.Open();
            Api.Check(Api.airlane_save_map(Id, arena.Text(path)));
            GC.KeepAlive(this);
        }

        /// <summary>The map's worlds keep working.</summary>
        public void Dispose()
        {
            lock (disposal) Api.airlane_destroy_map(Id);
            GC.SuppressFinalize(this);
        }

        private sealed class Baking
        {
            public Action<double>? Progress;
            public CancellationToken Cancel;
            public ExceptionDispatchInfo? Failure;

            // No exception may cross the library, so Bake() throws it afterwards.
            [MonoPInvokeCallback]
            public static int OnProgress(IntPtr user, double done)
            {
                var baking = (Baking)GCHandle.FromIntPtr(user).Target;
                try
                {
                    baking.Progress?.Invoke(done);
                    baking.Cancel.ThrowIfCancellationRequested();
                    return 0;
                }
                catch (Exception failure)
                {
                    baking.Failure = ExceptionDispatchInfo.Capture(failure);
                    return 1;
                }
            }
        }

        // Compilers that work ahead of time look for an attribute of this name on each callback.
        [AttributeUsage(AttributeTargets.Method)]
        private sealed class MonoPInvokeCallbackAttribute : Attribute
        {
        }
    }
}
