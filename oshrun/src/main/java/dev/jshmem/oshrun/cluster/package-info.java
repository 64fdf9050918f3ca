/**
 * Hands a job over to a cluster's launcher. The main thread starts that launcher and waits for it.
 */
package dev.jshmem.oshrun.cluster;
