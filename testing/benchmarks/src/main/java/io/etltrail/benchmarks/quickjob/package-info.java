/** The quickest job of the benchmark. It has a package of its own, where Boot's scan finds no other job. */
@NullMarked
package io.etltrail.benchmarks.quickjob;

import org.jspecify.annotations.NullMarked;
