package dev.jshmem.tool;

import dev.jshmem.SymmetricLongs;
import java.util.List;
import java.util.Map;

public interface ToolHost {
    int myPe();

    int nPes();

    String hostName(int pe);

    boolean isEmbedded();

    String parameter(String name);

    Map<String, Long> counters();

    String transport(int pe);

    SymmetricLongs allocate(long length);

    void fence();

    void completeAll();

    List<byte[]> gather(byte[] contribution);

    void failJob(RuntimeException cause);
}
