<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE mapper PUBLIC "-//mybatis.org//DTD Mapper 3.0//EN" "https://mybatis.org/dtd/mybatis-3-mapper.dtd">
<mapper namespace="shop.order.OrderMapper">

  <sql id="summary">o.id, o.status, o.total, c.name AS customer_name</sql>

  <resultMap id="withItems" type="shop.order.Order" autoMapping="true">
    <id property="id" column="id"/>
    <collection property="items" column="id" select="itemsOf"/>
  </resultMap>

  <select id="search" resultType="shop.order.Order">
    SELECT <include refid="summary"/>
    FROM orders o JOIN customers c ON c.id = o.customer_id
    <where>
      <if test="status != null">o.status = #{status}</if>
    </where>
    ORDER BY placed_at DESC
  </select>

  <select id="find" resultMap="withItems">
    SELECT <include refid="summary"/>, o.note
    FROM orders o JOIN customers c ON c.id = o.customer_id
    WHERE o.id = #{id}
  </select>

  <select id="itemsOf" resultType="shop.order.OrderItem">
    SELECT product_id, quantity, unit_price FROM order_items WHERE order_id = #{id}
  </select>

  <insert id="insert" useGeneratedKeys="true" keyProperty="id">
    INSERT INTO orders (customer_id, total, note) VALUES (#{customerId}, #{total}, #{note})
  </insert>

  <insert id="insertItems">
    INSERT INTO order_items (order_id, product_id, quantity, unit_price) VALUES
    <foreach collection="items" item="item" separator=",">
      (#{id}, #{item.productId}, #{item.quantity}, #{item.unitPrice})
    </foreach>
  </insert>

  <update id="setStatus">
    UPDATE orders SET status = #{status} WHERE id = #{id}
  </update>

  <delete id="deleteAbandoned">
    DELETE FROM orders WHERE status = 'DRAFT' AND placed_at &lt; #{before}
  </delete>
</mapper>
