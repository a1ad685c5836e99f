/** Hands Spring Boot's properties and beans to the builder, and attaches the listener. It holds no logic of logging. */
@NullMarked
package io.etltrail.boot;

import org.jspecify.annotations.NullMarked;
