package dev.jshmem;

import java.util.Optional;
import java.util.OptionalInt;

public interface Team extends AutoCloseable {
    record Grid(Team x, Team y) implements AutoCloseable {
        public void close() {
            throw null;
        }
    }

    record Config(int contexts) {
        public static final Config DEFAULT = null;
    }

    int myPe();

    int nPes();

    Config config();

    OptionalInt translate(int pe, Team to);

    default Optional<Team> splitStrided(int start, int stride, int size) {
        throw null;
    }

    Optional<Team> splitStrided(int start, int stride, int size, Config config);

    default Grid split2d(int xRange) {
        throw null;
    }

    Grid split2d(int xRange, Config xConfig, Config yConfig);

    Context createContext(Context.Option... options);

    void close();

    Mailbox createMailbox(Mailbox.Handler handler);

    void sync();

    void barrier();

    <A extends SymmetricArray<A>> void broadcast(A destination, A source, int root);

    <A extends SymmetricArray<A>> void fcollect(A destination, A source);

    <A extends SymmetricArray<A>> long collect(A destination, A source);

    <A extends SymmetricArray<A>> void alltoall(A destination, A source);

    <A extends SymmetricArray<A>> void alltoallStrided(
            A destination, A source, long destinationStride, long sourceStride, long count);

    <A extends SymmetricArray<A>> long[] alltoallv(A destination, A source, long[] counts);

    <A extends SymmetricArray<A>> void reduce(Reduction op, A destination, A source);

    <A extends SymmetricArray<A>> void inclusiveScan(Reduction op, A destination, A source);

    <A extends SymmetricArray<A>> void exclusiveScan(Reduction op, A destination, A source);

    int reduceInt(Reduction op, int value);

    long reduceLong(Reduction op, long value);

    double reduceDouble(Reduction op, double value);

    long exclusiveScanLong(Reduction op, long value);

    long broadcastLong(long value, int root);

    long[] allGatherLong(long value);

    void reduce(Reduction op, byte[] data);

    void reduce(Reduction op, short[] data);

    void reduce(Reduction op, int[] data);

    void reduce(Reduction op, long[] data);

    void reduce(Reduction op, float[] data);

    void reduce(Reduction op, double[] data);

    void broadcast(byte[] data, int root);

    void broadcast(short[] data, int root);

    void broadcast(int[] data, int root);

    void broadcast(long[] data, int root);

    void broadcast(float[] data, int root);

    void broadcast(double[] data, int root);
}
