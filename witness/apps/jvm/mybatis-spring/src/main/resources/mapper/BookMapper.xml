<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE mapper PUBLIC "-//mybatis.org//DTD Mapper 3.0//EN" "https://mybatis.org/dtd/mybatis-3-mapper.dtd">
<mapper namespace="example.library.BookMapper">
  <resultMap id="book" type="Book" autoMapping="true">
    <id property="id" column="id"/>
    <association property="author" javaType="Author" columnPrefix="author_">
      <id property="id" column="id"/>
      <result property="name" column="name"/>
    </association>
  </resultMap>
  <resultMap id="bookWithSubjects" type="Book" extends="book" autoMapping="true">
    <collection property="subjects" column="id" select="subjectsOf"/>
  </resultMap>

  <sql id="columns">${b}.id, ${b}.title, ${b}.isbn, ${b}.copies, ${b}.shelf, ${b}.version, ${b}.author_id</sql>
  <sql id="selectBooks">
    select <include refid="columns"><property name="b" value="b"/></include>, a.name as author_name
    from book b left join author a on a.id = b.author_id
  </sql>

  <select id="selectById" resultMap="bookWithSubjects">
    <include refid="selectBooks"/> where b.id = #{id} and b.withdrawn = 0
  </select>

  <select id="subjectsOf" resultType="string">select subject from book_subject where book_id = #{id}</select>

  <select id="search" resultMap="book">
    <include refid="selectBooks"/>
    <where>
      b.withdrawn = 0
      <if test="title != null">
        <bind name="pattern" value="'%' + title + '%'"/>
        and b.title like #{pattern}
      </if>
      <if test="subjects != null">
        and exists (select 1 from book_subject s where s.book_id = b.id and s.subject in
        <foreach collection="subjects" item="subject" open="(" separator="," close=")">#{subject}</foreach>)
      </if>
    </where>
    <choose>
      <when test="title != null">order by b.title</when>
      <otherwise>order by b.updated_at desc</otherwise>
    </choose>
  </select>

  <insert id="insertSelective" useGeneratedKeys="true" keyProperty="id">
    insert into book
    <trim prefix="(" suffix=")" suffixOverrides=",">
      title, author_id, updated_at,
      <if test="isbn != null">isbn,</if>
      <if test="copies != null">copies,</if>
    </trim>
    <trim prefix="values (" suffix=")" suffixOverrides=",">
      #{title}, #{authorId}, now(6),
      <if test="isbn != null">#{isbn},</if>
      <if test="copies != null">#{copies},</if>
    </trim>
  </insert>

  <insert id="insertSubjects">
    insert into book_subject (book_id, subject) values
    <foreach collection="subjects" item="subject" separator=",">(#{id}, #{subject})</foreach>
  </insert>

  <update id="updateSelective">
    update book
    <set>
      <if test="title != null">title = #{title},</if>
      <if test="isbn != null">isbn = #{isbn},</if>
      <if test="shelf != null">shelf = #{shelf},</if>
      updated_at = now(6)
    </set>
    where id = #{id}
  </update>

  <update id="update">
    update book
    set title = #{title}, isbn = #{isbn}, copies = #{copies}, shelf = #{shelf}, version = version + 1
    where id = #{id} and version = #{version}
  </update>

  <update id="withdraw">update book set withdrawn = 1 where id = #{id}</update>
</mapper>
