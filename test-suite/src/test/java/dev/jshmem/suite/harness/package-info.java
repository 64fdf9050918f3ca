/**
 * What the other tests share: the configurations, the ways to start a job, and a check's view of its PE. It imports
 * no other package of the suite. In an embedded job all PEs share its static state.
 */
package dev.jshmem.suite.harness;
