using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Airlane.Native
{
    // Unmanaged copies of one call's arguments. They are freed by Dispose(), and make no garbage.
    internal readonly unsafe struct Arena : IDisposable
    {
        [ThreadStatic] private static List<IntPtr>? threadBlocks;

        private readonly List<IntPtr> blocks;
        private readonly int first;  // A bake's callback may make calls of its own.

        private Arena(List<IntPtr> all)
        {
            blocks = all;
            first = all.Count;
        }

        public static Arena Open() => new Arena(threadBlocks ??= new List<IntPtr>());

        public void Dispose()
        {
            for (int i = first; i < blocks.Count; ++i) Marshal.FreeHGlobal(blocks[i]);
            blocks.RemoveRange(first, blocks.Count - first);
        }

        public T* Allocate<T>(int count) where T : unmanaged
        {
            blocks.Add(Marshal.AllocHGlobal((IntPtr)((long)sizeof(T) * count + 1)));
            return (T*)blocks[blocks.Count - 1];
        }

        public T* Copy<T>(T value) where T : unmanaged
        {
            T* copy = Allocate<T>(1);
            *copy = value;
            return copy;
        }

        public T* Copy<T>(T[]? items, out nuint count) where T : unmanaged
        {
            count = (nuint)(items?.Length ?? 0);
            if (items == null) return null;
            T* copy = Allocate<T>(items.Length);
            for (int i = 0; i < items.Length; ++i) copy[i] = items[i];
            return copy;
        }

        public byte* Text(string? text)
        {
            if (text == null) return null;
            if (text.IndexOf('\0') >= 0) throw new ArgumentException("A name or a path has a null character.");
            int room = Encoding.UTF8.GetMaxByteCount(text.Length);
            byte* utf8 = Allocate<byte>(room + 1);
            fixed (char* characters = text)
            {
                utf8[Encoding.UTF8.GetBytes(characters, text.Length, utf8, room)] = 0;
            }
            return utf8;
        }

        public Names Names(string[]? names)
        {
            if (names == null) return default;
            var items = (byte**)Allocate<IntPtr>(names.Length);
            for (int i = 0; i < names.Length; ++i) items[i] = Text(names[i]);
            return new Names { Items = items, Count = (nuint)names.Length };
        }
    }
}
