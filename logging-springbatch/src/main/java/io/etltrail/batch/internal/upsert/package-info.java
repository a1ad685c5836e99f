/** How an upsert compares its keys and sends its values. It depends on spring-jdbc, and on no version of Spring Batch. */
@NullMarked
package io.etltrail.batch.internal.upsert;

import org.jspecify.annotations.NullMarked;
