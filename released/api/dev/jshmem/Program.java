package dev.jshmem;

public interface Program {
    void run(Shmem shmem) throws Exception;
}
