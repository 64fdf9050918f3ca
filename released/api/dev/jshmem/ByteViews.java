package dev.jshmem;

public interface ByteViews {
    SymmetricShorts asShorts();

    SymmetricInts asInts();

    SymmetricLongs asLongs();

    SymmetricFloats asFloats();

    SymmetricDoubles asDoubles();
}
