// The interfaces of generated tables. They let the compiler check that each call gets the right kind of table.
using Replicate.Generated;

namespace Replicate
{
    /// <summary>A type that replicate-gen wrote for a table: a plain value, or a view.</summary>
    public interface ITable
    {
        /// <summary>The table's description. <see cref="TableType.Of{T}"/> gives it more quickly.</summary>
        TableType Type { get; }
    }

    /// <summary>What a table can be received as. A view reads it in place, and a plain value is a copy.</summary>
    public interface IReadable<T> : ITable, IPlaceReader<T>
    {
    }

    /// <summary>A plain value of a table, which can be sent.</summary>
    public interface IWritable : ITable, IPlaceWriter
    {
    }

    /// <summary>The view of an object.</summary>
    public interface IObject<T> : IReadable<T>
    {
    }

    /// <summary>The plain value from which an object of the type <typeparamref name="TObject"/> is spawned.</summary>
    public interface IObjectData<TObject> : IWritable
    {
    }

    /// <summary>An object that is steered with the input <typeparamref name="TInput"/>.</summary>
    public interface IControlledBy<TInput> : ITable
    {
    }

    /// <summary>An input.</summary>
    public interface IInput : ITable
    {
    }

    /// <summary>A hello.</summary>
    public interface IHello : ITable
    {
    }

    /// <summary>A request or a command.</summary>
    public interface IClientMessage : ITable
    {
    }

    /// <summary>An effect or an event.</summary>
    public interface IHostMessage : ITable
    {
    }

    /// <summary>A message that the host may refuse with a member of the enum <typeparamref name="TRefusal"/>.</summary>
    public interface IRefusable<TRefusal> : ITable
    {
        /// <summary>The number that travels for a refusal.</summary>
        long ToNumber(TRefusal refusal);

        /// <summary>The refusal that a number stands for.</summary>
        TRefusal FromNumber(long number);
    }

    /// <summary>Names a field of the object <typeparamref name="T"/>, as in <c>Player.Fields.Gold</c>.</summary>
    public readonly struct Field<T>
    {
        /// <summary>Names the field with this index.</summary>
        public Field(int index) => Index = index;

        /// <summary>The field's index in <see cref="TableType.FieldNames"/>.</summary>
        public int Index { get; }
    }
}
