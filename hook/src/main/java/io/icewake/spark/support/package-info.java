/** Access to Scala's collections and to members that cannot be linked against. */
@NullMarked
package io.icewake.spark.support;

import org.jspecify.annotations.NullMarked;
